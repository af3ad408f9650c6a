<Actor type="Item" resource="actors\quad.xml">
  <PhysicsComponent>
    <Shape>Trigger</Shape>
    <Density>Infinite</Density>
    <RigidBodyTransform>
      <Scale x="24" y="24" z="24"/>
    </RigidBodyTransform>
  </PhysicsComponent>
  <MeshRenderComponent>
    <Mesh>models/powerups/instant/quad.md3</Mesh>
    <Animator><Animation type="18"/></Animator>
  </MeshRenderComponent>
  <ItemPickup>
    <Item code="1" wait="8000" count="5" damage="4"/>
  </ItemPickup>
</Actor>
