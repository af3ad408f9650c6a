<Actor extends="effects/flash">
  <MeshRenderComponent Mesh="models/weapons2/railgun/railgun_flash.md3"/>
  <LightRenderComponent Color="#40ff8066"/>
</Actor>
