<Actor type="Hook">
  <MotionComponent face_velocity="true"/>
  <MeshRenderComponent Mesh="models/ammo/grenade1.md3"/>
  <Hook/>
</Actor>
